#include "analysis/tensors/ElementTypes.h"

#include <map>

namespace cudalint::analysis {

static ir::Type scalar(ir::Type::Kinds Kind, uint64_t Bytes, llvm::StringRef Name,
                       llvm::StringRef Canonical = {}) {
  ir::Type Ty;
  Ty.Kind = Kind;
  Ty.IsSigned = Kind != ir::Type::Bool && !Name.starts_with("u");
  Ty.Size = Bytes;
  Ty.Align = Bytes;
  Ty.Name = Name;
  Ty.Canonical = Canonical.empty() ? Name : Canonical;
  return Ty;
}

const ir::Type *elementTypeOf(Int Number) {
  using enum ir::Type::Kinds;
  // A record with no fields has a size, and says nothing of what it is made of.
  static const std::map<Int, ir::Type> Types = {
      {0, scalar(Integer, 1, "uint8_t", "unsigned char")},
      {1, scalar(Integer, 1, "int8_t", "signed char")},
      {2, scalar(Integer, 2, "int16_t", "short")},
      {3, scalar(Integer, 4, "int")},
      {4, scalar(Integer, 8, "int64_t", "long")},
      {5, scalar(Float, 2, "at::Half", "c10::Half")},
      {6, scalar(Float, 4, "float")},
      {7, scalar(Float, 8, "double")},
      {8, scalar(Record, 4, "c10::complex<at::Half>")},
      {9, scalar(Record, 8, "c10::complex<float>")},
      {10, scalar(Record, 16, "c10::complex<double>")},
      {11, scalar(Bool, 1, "bool")},
      {15, scalar(Float, 2, "at::BFloat16", "c10::BFloat16")},
      {23, scalar(Float, 1, "at::Float8_e5m2", "c10::Float8_e5m2")},
      {24, scalar(Float, 1, "at::Float8_e4m3fn", "c10::Float8_e4m3fn")},
      {27, scalar(Integer, 2, "uint16_t", "unsigned short")},
      {28, scalar(Integer, 4, "uint32_t", "unsigned int")},
      {29, scalar(Integer, 8, "uint64_t", "unsigned long")}};
  auto Found = Types.find(Number);
  return Found == Types.end() ? nullptr : &Found->second;
}

} // namespace cudalint::analysis
