/* Tells an assignment to a sub's result from its other uses, as wantarray cannot. */
#include "entries.h"

bool lxp_is_assigned_to(void) {
  dTHX;
  const PERL_CONTEXT* frame = caller_cx(0, NULL);
  /* An argument, or an item of foreach, has the second flag too: it is only aliased. */
  return frame && CxTYPE(frame) == CXt_SUB &&
         (CxLVAL(frame) & (OPpLVAL_INTRO | OPpENTERSUB_INARGS)) == OPpLVAL_INTRO;
}
