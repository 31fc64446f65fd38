#include "platform.h"

#define KERNEL ct_classify_plain
#define KERNEL_NAME "plain"
#include "kernel.h"
