#include "gpu/elementwise/operands.clh"
#include "math/complex.h"
#include "math/element.h"

DEFINE_SCALAR_OF(pair)

FUNCTION pair read_pair(GLOBAL const u8 *data, const operand_form *form, i64 i) {
  if (!data) return scalar_of(form);
  i64 at = place_of(form, i);
  int type = (int)form->type, part = element_part(type);
  if (element_is_complex(type))
    return pair_of((real)load_real(data, part, 2 * at), (real)load_real(data, part, 2 * at + 1));
  return pair_of(element_is_real(type) ? (real)load_real(data, type, at)
                                       : (real)load_integer(data, type, at),
                 0);
}

KERNEL void map_pairs(MAP_ARGUMENTS) {
  SEEK_OPERANDS;
  int type = (int)target_form.type, parts = element_is_complex(type) ? 2 : 1;
  FOR_EACH(i, count) {
    pair z = map_pair((int)function, read_pair(a, &a_form, i), read_pair(b, &b_form, i),
                      read_pair(c, &c_form, i));
    i64 at = parts * place_of(&target_form, i);
    store_real(target, element_part(type), at, z.re);
    if (parts == 2) store_real(target, element_part(type), at + 1, z.im);
  }
}
