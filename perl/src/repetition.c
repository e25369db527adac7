/* Makes ($a + 1) x $b a matrix product in list context too.
 *
 * There Perl takes the parentheses for a list to repeat, and asks no overload. So each such op that
 * is compiled from now on first looks at its operands. Any others get Perl's own repetition.
 */
#include "entries.h"
#include "inspection.h"
#include "objects.h"

static Perl_check_t next_checker;

/* A number of repeats is never an array with axes, nor a reference to a list. */
static bool has_axes(pTHX_ SV* value) {
  lx_array x = lxp_find_array(aTHX_ value);
  lx_dim_t rank = 0;
  return x ? lx_array_rank(x, &rank) == LX_OK && rank > 0 : lxp_find_list(value) != NULL;
}

static bool are_factors(pTHX_ SV* left, SV* right) {
  if (!left || !(lxp_find_array(aTHX_ left) || lxp_find_array(aTHX_ right))) return false;
  SvGETMAGIC(left);
  SvGETMAGIC(right);
  return has_axes(aTHX_ left) && has_axes(aTHX_ right);
}

static OP* repeat_or_multiply(pTHX) {
  const bool repeats_one_item = (PL_op->op_private & OPpREPEAT_DOLIST) && GIMME_V == G_LIST &&
                                PL_stack_sp == PL_stack_base + TOPMARK + 2;
  if (!repeats_one_item || !are_factors(aTHX_ PL_stack_sp[-1], PL_stack_sp[0])) {
    return PL_ppaddr[OP_REPEAT](aTHX);
  }
  /* Threads share their ops, so this changes a copy. */
  OP* const written = PL_op;
  BINOP without_parentheses = *cBINOP;
  without_parentheses.op_private &= ~OPpREPEAT_DOLIST;
  (void)POPMARK;
  PL_op = (OP*)&without_parentheses;
  OP* const next = PL_ppaddr[OP_REPEAT](aTHX);
  PL_op = written;
  return next;
}

static OP* check_repetition(pTHX_ OP* op) {
  op = next_checker(aTHX_ op);
  if (op->op_type == OP_REPEAT && (op->op_private & OPpREPEAT_DOLIST) &&
      !(op->op_flags & OPf_STACKED)) {
    op->op_ppaddr = repeat_or_multiply;
  }
  return op;
}

void lxp_watch_repetition(void) {
  dTHX;
  wrap_op_checker(OP_REPEAT, check_repetition, &next_checker);
}
