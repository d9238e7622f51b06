/* The Boolean type, whose names are keywords from C23 on. */
#ifndef __HONE_STDBOOL_H
#define __HONE_STDBOOL_H

#if !(defined __STDC_VERSION__ && __STDC_VERSION__ > 201710L)
#define bool _Bool
#define true 1
#define false 0
#endif
#define __bool_true_false_are_defined 1

#endif
