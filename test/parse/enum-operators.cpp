// An operator on enumerations skips overload resolution only where no overload could be chosen.
// RUN: cuda-lint-ir %s 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR --implicit-check-not=error: <%t

enum Kind { Array, Linear };
struct Convertible {
  operator Kind() const;
};
struct Description {
  Kind plain;
  volatile Kind shared;
};
Kind &operator|=(Kind &, Kind);

// CHECK-LABEL: define fill(
void fill(Description &to, Kind from, Convertible other) {
  // CHECK: store <Kind> {{.*}}, 1:Kind {{.*}} to.plain
  to.plain = Linear;
  // CHECK: store <Kind> {{.*}} volatile to.shared
  to.shared = from;
  // CHECK: call <Kind> Convertible::operator Kind
  to.plain = other;
  // CHECK: call {{.*}} operator|=
  to.plain |= from;
}

namespace gpu {
enum Flag { Mapped };
bool operator==(Flag, Flag);
} // namespace gpu
struct Owner {
  enum Mode { Fast };
  friend int operator&(Mode, Mode);
};
// CHECK-LABEL: define toggle(
// CHECK: call <int> operator^
template <typename T> int toggle(T bits) { return bits ^ bits; }
int operator^(Kind, Kind);

// CHECK-LABEL: define combine(
int combine(Kind kind, gpu::Flag flag, Owner::Mode mode) {
  // CHECK-NOT: call
  // CHECK: or <int>
  int bits = kind | Linear;
  // CHECK: call <bool> gpu::operator==
  bits += flag == gpu::Mapped;
  // CHECK: call <int> operator&
  bits += mode & Owner::Fast;
  return bits + toggle(kind);
}

void wrong(const Description &to, Kind from) {
  // ERROR: [[#@LINE+1]]:{{.*}} error: cannot assign
  to.plain = Linear;
  // ERROR: [[#@LINE+1]]:{{.*}} error: assigning to 'Kind' from incompatible type 'int'
  from = 1;
  enum class Scoped { Only };
  // ERROR: [[#@LINE+1]]:{{.*}} error: invalid operands
  (void)(Scoped::Only | from);
}
