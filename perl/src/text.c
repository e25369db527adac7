/* Paths and names, and the names of dtypes, orders, modes and devices. */
#include "text.h"

#include "dtypes.h"
#include "errors.h"
#include "inspection.h"
#include "objects.h"
#include "scratch.h"

SV* lxp_to_string(pTHX_ SV* value, const char* name) {
  value = lxp_settle(aTHX_ value);
  if (!SvOK(value) || (SvROK(value) && (!SvAMAGIC(value) || lxp_find_array(aTHX_ value)))) {
    lxp_refuse_value(aTHX_ name, value, "a string");
  }
  SV* copy = sv_newmortal();
  if (SvPOK(value)) {
    /* Copy-on-write, since a packed string may hold gigabytes. */
    sv_setsv_flags(copy, value, SV_NOSTEAL | SV_COW_SHARED_HASH_KEYS | SV_COW_OTHER_PVS);
  } else {
    sv_copypv_nomg(copy, value);
  }
  return copy;
}

static const char* without_nul(pTHX_ SV* text, const char* name) {
  if (strlen(SvPVX(text)) != SvCUR(text)) lxp_refuse_value(aTHX_ name, text, "free of NULs");
  return SvPVX(text);
}

/* The bytes that Perl's own open would use. */
const char* lxp_to_path(pTHX_ SV* value, const char* name) {
  SV* text = lxp_to_string(aTHX_ value, name);
  return without_nul(aTHX_ text, name);
}

const char* lxp_to_utf8(pTHX_ SV* value, const char* name) {
  SV* text = lxp_to_string(aTHX_ value, name);
  sv_utf8_upgrade(text);
  return without_nul(aTHX_ text, name);
}

SV* lxp_new_text(pTHX_ const char* utf8) {
  SV* text = newSVpv(utf8, 0);
  sv_utf8_decode(text);
  return text;
}

static bool spells(SV* value, const char* word) {
  return SvPOK(value) && SvCUR(value) == strlen(word) && memEQ(SvPVX(value), word, SvCUR(value));
}

/* The place of a value among the words. */
static int32_t choose(pTHX_ SV* value, const char* name, const char* const* words,
                      int32_t count) {
  value = lxp_settle(aTHX_ value);
  for (int32_t i = 0; i < count; ++i) {
    if (spells(value, words[i])) return i;
  }
  SV* wanted = newSVpvs_flags("one of ", SVs_TEMP);
  for (int32_t i = 0; i < count; ++i) sv_catpvf(wanted, "%s%s", i ? ", " : "", words[i]);
  lxp_refuse_value(aTHX_ name, value, SvPVX(wanted));
}

int32_t lxp_to_choice(pTHX_ SV* value, const char* name, AV* words) {
  const int32_t count = (int32_t)av_count(words);
  const char** spellings = lxp_scratch(aTHX_ count, sizeof(const char*));
  for (int32_t i = 0; i < count; ++i)
    spellings[i] = lxp_to_utf8(aTHX_ lxp_item(aTHX_ words, i), "a word");
  return choose(aTHX_ value, name, spellings, count);
}

lx_dtype lxp_to_dtype(pTHX_ SV* value, const char* name) {
  return choose(aTHX_ value, name, lxp_dtype_names, C_ARRAY_LENGTH(lxp_dtype_names));
}

lx_order lxp_to_order(pTHX_ SV* value, const char* name) {
  static const char* const words[] = {"row_major", "column_major"};
  return choose(aTHX_ value, name, words, C_ARRAY_LENGTH(words));
}

lx_load_mode lxp_to_load_mode(pTHX_ SV* value, const char* name) {
  static const char* const words[] = {"copy", "map", "map_writable"};
  return choose(aTHX_ value, name, words, C_ARRAY_LENGTH(words));
}

lx_device lxp_to_device(pTHX_ SV* value, const char* name) {
  static const char prefix[] = "cuda:";
  value = lxp_settle(aTHX_ value);
  if (spells(value, "cpu")) return lx_cpu();
  if (spells(value, "cuda")) return (lx_device){LX_CUDA, 0};
  if (SvPOK(value) && strnEQ(SvPVX(value), prefix, strlen(prefix))) {
    UV index = 0;
    const int form =
        grok_number(SvPVX(value) + strlen(prefix), SvCUR(value) - strlen(prefix), &index);
    if (form == IS_NUMBER_IN_UV && index <= INT32_MAX) return (lx_device){LX_CUDA, (int32_t)index};
  }
  lxp_refuse_value(aTHX_ name, value, "one of cpu, cuda, cuda:N");
}

SV* lxp_from_device(pTHX_ lx_device device) {
  return sv_2mortal(device.kind == LX_CPU ? newSVpvs("cpu") : newSVpvf("cuda:%d", device.index));
}
