#ifndef CT_ROW_ALIGNMENT_H
#define CT_ROW_ALIGNMENT_H

/* In floats: a matrix's rows start on a cache line, and their padding is zero. */
enum { CT_ROW_ALIGNMENT = 16 };

#endif
