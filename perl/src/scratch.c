/* Memory that Perl frees, and whose lack does not end the process. */
#include "scratch.h"

#include "errors.h"

SV* lxp_new_string(pTHX_ size_t length) {
  /* One byte for the NUL, and one for the count that lets copies share the buffer. */
  const size_t capacity = length + 2;
  char* buffer = NULL;
  /* Perl ends the process when it is refused memory, unless this is set. */
  const bool was_set = PL_nomemok;
  PL_nomemok = TRUE;
  Newx(buffer, capacity, char);
  PL_nomemok = was_set;
  if (!buffer) return NULL;

  buffer[length] = '\0';
  SV* string = sv_2mortal(newSV_type(SVt_PV));
  SvPV_set(string, buffer);
  SvLEN_set(string, capacity);
  SvCUR_set(string, length);
  SvPOK_on(string);
  return string;
}

void* lxp_scratch(pTHX_ SSize_t count, size_t item_bytes) {
  /* A tied list may claim any length. */
  const bool is_possible = count >= 0 && (size_t)count < SSize_t_MAX / item_bytes;
  SV* room = is_possible ? lxp_new_string(aTHX_ count * item_bytes) : NULL;
  if (!room) {
    lxp_refuse(aTHX_ LX_OUT_OF_MEMORY, "there is no room for a list of %" IVdf " items", (IV)count);
  }
  return SvPVX(room);
}
