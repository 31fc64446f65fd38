#if defined(__linux__)
#define _DEFAULT_SOURCE /* for madvise */
#include <sys/mman.h>
#endif

#include "word_index.h"

#include <stdlib.h>

/* Spare lines make a full one rare. A large index cannot afford many. */
enum { MOST_SPARE_LINES = 1 << 12, CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

void *ct_table_memory(size_t size, void **memory) {
    size_t unit = size >= HUGE_PAGE / 2 ? HUGE_PAGE : CACHE_LINE;
    size = (size + unit - 1) / unit * unit;
    if (!(*memory = calloc(size + unit, 1))) return NULL;
    char *start = (char *)*memory + -(uintptr_t)*memory % unit;
#if defined(MADV_HUGEPAGE)
    if (unit == HUGE_PAGE) madvise(start, size, MADV_HUGEPAGE);
#endif
    return start;
}

bool ct_index_init(ct_word_index *index, size_t words) {
    index->line_count = words / 2 + (words < MOST_SPARE_LINES ? words : MOST_SPARE_LINES) + 1;
    index->lines = ct_table_memory(index->line_count * sizeof *index->lines, &index->memory);
    return index->lines != NULL;
}
