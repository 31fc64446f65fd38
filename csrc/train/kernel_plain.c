#include "platform.h"

#define KERNEL ct_kernel_plain
#define KERNEL_NAME "plain"
#include "kernel.h"
