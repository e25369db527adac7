/* Flat lists: shapes, subscripts, names and the members of a file. */
#include "lists.h"

#include "arrays.h"
#include "errors.h"
#include "inspection.h"
#include "scalars.h"
#include "scratch.h"
#include "text.h"

lx_dims lxp_to_dims(pTHX_ SV* value, const char* name) {
  value = lxp_settle(aTHX_ value);
  AV* list = lxp_find_list(value);
  const SSize_t count = list ? (SSize_t)av_count(list) : 1;
  lx_dim_t* items = lxp_scratch(aTHX_ count, sizeof *items);
  for (SSize_t i = 0; i < count; ++i) {
    SV* item = list ? lxp_item(aTHX_ list, i) : value;
    items[i] = SvIOK_notUV(item)
                   ? SvIVX(item)
                   : lxp_to_int64(aTHX_ item, list ? lxp_item_name(aTHX_ name, i) : name);
  }
  return lx_dims_of(items, count);
}

static bool read_bound(pTHX_ const char* text, const char* end, lx_dim_t* bound) {
  if (text == end) return true;
  UV magnitude = 0;
  const int form = grok_number(text, end - text, &magnitude);
  if ((form & ~IS_NUMBER_NEG) != IS_NUMBER_IN_UV) return false;
  /* A range is clipped to its axis, so clipping it here changes nothing. */
  const lx_dim_t clipped = magnitude > INT64_MAX ? INT64_MAX : (lx_dim_t)magnitude;
  *bound = form & IS_NUMBER_NEG ? -clipped : clipped;
  return true;
}

bool lxp_read_range(pTHX_ SV* value, lx_range* range) {
  if (!SvPOK(value)) return false;
  *range = (lx_range){LX_NONE, LX_NONE, LX_NONE};
  lx_dim_t* const bounds[] = {&range->start, &range->stop, &range->step};
  const char* text = SvPVX(value);
  for (size_t i = 0; i < C_ARRAY_LENGTH(bounds); ++i) {
    const char* colon = memchr(text, ':', SvEND(value) - text);
    if (!read_bound(aTHX_ text, colon ? colon : SvEND(value), bounds[i])) return false;
    if (!colon) return i > 0;
    text = colon + 1;
  }
  return false;
}

static lx_subscript to_subscript(pTHX_ SV* value, const char* name) {
  lx_subscript subscript = {LX_SUBSCRIPT_INDEX, {0, 0, 0}};
  if (lxp_find_list(value)) {
    lxp_refuse_value(aTHX_ name, value, "an integer or a range, such as range($start, $stop)");
  } else if (!lxp_is_text(aTHX_ value)) {
    subscript.range.start = lxp_to_int64(aTHX_ value, name);
  } else if (lxp_read_range(aTHX_ value, &subscript.range)) {
    subscript.kind = LX_SUBSCRIPT_RANGE;
  } else if (memEQs(SvPVX(value), SvCUR(value), "...")) {
    subscript.kind = LX_SUBSCRIPT_ELLIPSIS;
  } else if (memEQs(SvPVX(value), SvCUR(value), "newaxis")) {
    subscript.kind = LX_SUBSCRIPT_NEW_AXIS;
  } else {
    lxp_refuse_value(aTHX_ name, value, "an integer, 'start:stop:step', '...' or 'newaxis'");
  }
  return subscript;
}

lx_subscripts lxp_to_subscripts(pTHX_ SV* value, const char* name) {
  value = lxp_settle(aTHX_ value);
  AV* list = lxp_find_list(value);
  const SSize_t count = list ? (SSize_t)av_count(list) : 1;
  lx_subscript* items = lxp_scratch(aTHX_ count, sizeof *items);
  for (SSize_t i = 0; i < count; ++i) {
    SV* item = list ? lxp_item(aTHX_ list, i) : value;
    items[i] = to_subscript(aTHX_ item, list ? lxp_item_name(aTHX_ name, i) : name);
  }
  return (lx_subscripts){items, count};
}

lx_texts lxp_to_texts(pTHX_ SV* value, const char* name) {
  AV* list = lxp_find_list(value);
  const SSize_t count = list ? (SSize_t)av_count(list) : 1;
  const char** texts = lxp_scratch(aTHX_ count, sizeof(const char*));
  for (SSize_t i = 0; i < count; ++i)
    texts[i] = lxp_to_utf8(aTHX_ list ? lxp_item(aTHX_ list, i) : value, name);
  return lx_texts_of(texts, count);
}

static AV* to_pairs(pTHX_ SV* pairs, const char* name, const char* wanted, SSize_t* count) {
  AV* list = lxp_find_list(pairs);
  const SSize_t length = list ? (SSize_t)av_count(list) : 0;
  if (!list || length % 2 != 0) lxp_refuse_value(aTHX_ name, pairs, wanted);
  *count = length / 2;
  return list;
}

lx_member* lxp_to_members(pTHX_ SV* pairs, lx_dim_t* count) {
  pairs = lxp_settle(aTHX_ pairs);
  SSize_t listed = 0;
  AV* list = to_pairs(aTHX_ pairs, "members", "a hash, or a list of name => array pairs", &listed);
  *count = listed;
  lx_member* members = lxp_scratch(aTHX_ listed, sizeof *members);
  for (SSize_t i = 0; i < listed; ++i) {
    SV* name = lxp_item(aTHX_ list, 2 * i);
    members[i].name = lxp_to_utf8(aTHX_ name, "a member's name");
    const char* quoted = lxp_describe(aTHX_ name);
    members[i].array = lxp_to_array(aTHX_ lxp_item(aTHX_ list, 2 * i + 1), quoted);
  }
  return members;
}

lx_metadata lxp_to_metadata(pTHX_ SV* pairs) {
  pairs = lxp_settle(aTHX_ pairs);
  if (!SvOK(pairs)) return (lx_metadata){NULL, LX_NONE};
  SSize_t count = 0;
  AV* list = to_pairs(aTHX_ pairs, "metadata", "a hash, or a list of key => value pairs", &count);
  lx_metadata_entry* entries = lxp_scratch(aTHX_ count, sizeof *entries);
  for (SSize_t i = 0; i < count; ++i) {
    entries[i].key = lxp_to_utf8(aTHX_ lxp_item(aTHX_ list, 2 * i), "a metadata key");
    entries[i].value = lxp_to_utf8(aTHX_ lxp_item(aTHX_ list, 2 * i + 1), "a metadata value");
  }
  return (lx_metadata){entries, count};
}

lx_missing lxp_to_missing(pTHX_ SV* pair) {
  AV* list = lxp_find_list(lxp_settle(aTHX_ pair));
  if (!list) return lx_no_missing();
  const lx_value code = lxp_to_number(aTHX_ lxp_item(aTHX_ list, 0), "the missing-value code");
  return (lx_missing){code, SvTRUE(lxp_item(aTHX_ list, 1))};
}
