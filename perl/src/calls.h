#ifndef LXP_CALLS_H
#define LXP_CALLS_H

#include "base.h"

/* A library call during which Perl's signal handlers run. */
typedef struct lxp_call {
  lx_progress_callback outer_callback;
  void* outer_context;
  AV* pinned;         /* the mortals that the library is using */
  SV* exception;      /* what a handler died with */
  int jump;           /* nonzero if a handler called exit */
  bool in_characters; /* whether a message may quote an argument that is a character string */
} lxp_call;

void lxp_begin(pTHX_ lxp_call* call);
void lxp_end(pTHX_ lxp_call* call, lx_status status);

#endif
