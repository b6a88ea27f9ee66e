// TensorRT's plugin interfaces. No method is pure or `noexcept`, so that those of any version
// override.
#pragma once

namespace nvinfer1 {

class IGpuAllocator;
class IPluginResourceContext;

struct PluginTensorDesc {
  Dims dims;
  DataType type;
  TensorFormat format;
  float scale;
};
struct DynamicPluginTensorDesc {
  PluginTensorDesc desc;
  Dims min, max, opt;
};

enum class DimensionOperation {
  kSUM,
  kPROD,
  kMAX,
  kMIN,
  kSUB,
  kEQUAL,
  kLESS,
  kFLOOR_DIV,
  kCEIL_DIV
};
struct IDimensionExpr {
  bool isConstant() const;
  int32_t getConstantValue() const;
};
struct IExprBuilder {
  const IDimensionExpr *constant(int64_t);
  const IDimensionExpr *operation(DimensionOperation, const IDimensionExpr &,
                                  const IDimensionExpr &);
};
struct DimsExprs {
  int32_t nbDims;
  const IDimensionExpr *d[Dims::MAX_DIMS];
};

class IPluginV2 {
public:
  virtual ~IPluginV2() = default;
  virtual const char *getPluginType() const;
  virtual const char *getPluginVersion() const;
  virtual int32_t getNbOutputs() const;
  virtual Dims getOutputDimensions(int32_t, const Dims *, int32_t);
  virtual bool supportsFormat(DataType, PluginFormat) const;
  virtual void configureWithFormat(const Dims *, int32_t, const Dims *, int32_t, DataType,
                                   PluginFormat, int32_t);
  virtual int32_t initialize();
  virtual void terminate();
  virtual size_t getWorkspaceSize(int32_t) const;
  virtual int32_t enqueue(int32_t, const void *const *, void *const *, void *, cudaStream_t);
  virtual int32_t enqueue(int32_t, const void *const *, void **, void *, cudaStream_t);
  virtual size_t getSerializationSize() const;
  virtual void serialize(void *) const;
  virtual void destroy();
  virtual IPluginV2 *clone() const;
  virtual void setPluginNamespace(const char *);
  virtual const char *getPluginNamespace() const;
};

class IPluginV2Ext : public IPluginV2 {
public:
  virtual DataType getOutputDataType(int32_t, const DataType *, int32_t) const;
  virtual bool isOutputBroadcastAcrossBatch(int32_t, const bool *, int32_t) const;
  virtual bool canBroadcastInputAcrossBatch(int32_t) const;
  virtual void configurePlugin(const Dims *, int32_t, const Dims *, int32_t, const DataType *,
                               const DataType *, const bool *, const bool *, PluginFormat, int32_t);
  virtual void attachToContext(cudnnContext *, cublasContext *, IGpuAllocator *);
  virtual void detachFromContext();
  IPluginV2Ext *clone() const override;
};

class IPluginV2IOExt : public IPluginV2Ext {
public:
  virtual void configurePlugin(const PluginTensorDesc *, int32_t, const PluginTensorDesc *,
                               int32_t);
  virtual bool supportsFormatCombination(int32_t, const PluginTensorDesc *, int32_t, int32_t) const;
};

class IPluginV2DynamicExt : public IPluginV2Ext {
public:
  IPluginV2DynamicExt *clone() const override;
  virtual DimsExprs getOutputDimensions(int32_t, const DimsExprs *, int32_t, IExprBuilder &);
  virtual bool supportsFormatCombination(int32_t, const PluginTensorDesc *, int32_t, int32_t);
  virtual void configurePlugin(const DynamicPluginTensorDesc *, int32_t,
                               const DynamicPluginTensorDesc *, int32_t);
  virtual size_t getWorkspaceSize(const PluginTensorDesc *, int32_t, const PluginTensorDesc *,
                                  int32_t) const;
  virtual int32_t enqueue(const PluginTensorDesc *, const PluginTensorDesc *, const void *const *,
                          void *const *, void *, cudaStream_t);
};

enum class PluginFieldType {
  kFLOAT16,
  kFLOAT32,
  kFLOAT64,
  kINT8,
  kINT16,
  kINT32,
  kCHAR,
  kDIMS,
  kUNKNOWN,
  kBF16,
  kINT64
};
struct PluginField {
  const char *name;
  const void *data;
  PluginFieldType type;
  int32_t length;

  PluginField(const char * = nullptr, const void * = nullptr,
              PluginFieldType = PluginFieldType::kUNKNOWN, int32_t = 0);
};
struct PluginFieldCollection {
  int32_t nbFields;
  const PluginField *fields;
};

class IPluginCreatorInterface {
public:
  virtual ~IPluginCreatorInterface() = default;
  virtual const char *getPluginName() const;
  virtual const char *getPluginVersion() const;
  virtual const char *getPluginNamespace() const;
  virtual const PluginFieldCollection *getFieldNames();
};
class IPluginCreator : public IPluginCreatorInterface {
public:
  virtual IPluginV2 *createPlugin(const char *, const PluginFieldCollection *);
  virtual IPluginV2 *deserializePlugin(const char *, const void *, size_t);
  virtual void setPluginNamespace(const char *);
};

enum class PluginCapabilityType { kCORE, kBUILD, kRUNTIME };
enum class TensorRTPhase { kBUILD, kRUNTIME };
class IPluginCapability {
public:
  virtual ~IPluginCapability() = default;
};
class IPluginV3 {
public:
  virtual ~IPluginV3() = default;
  virtual IPluginCapability *getCapabilityInterface(PluginCapabilityType);
  virtual IPluginV3 *clone();
};
class IPluginV3OneCore : public IPluginCapability {
public:
  virtual const char *getPluginName() const;
  virtual const char *getPluginVersion() const;
  virtual const char *getPluginNamespace() const;
};
class IPluginV3OneBuild : public IPluginCapability {
public:
  virtual int32_t configurePlugin(const DynamicPluginTensorDesc *, int32_t,
                                  const DynamicPluginTensorDesc *, int32_t);
  virtual int32_t getOutputDataTypes(DataType *, int32_t, const DataType *, int32_t) const;
  virtual int32_t getOutputShapes(const DimsExprs *, int32_t, const DimsExprs *, int32_t,
                                  DimsExprs *, int32_t, IExprBuilder &);
  virtual bool supportsFormatCombination(int32_t, const DynamicPluginTensorDesc *, int32_t,
                                         int32_t);
  virtual int32_t getNbOutputs() const;
  virtual size_t getWorkspaceSize(const DynamicPluginTensorDesc *, int32_t,
                                  const DynamicPluginTensorDesc *, int32_t) const;
};
class IPluginV3OneRuntime : public IPluginCapability {
public:
  virtual int32_t onShapeChange(const PluginTensorDesc *, int32_t, const PluginTensorDesc *,
                                int32_t);
  virtual int32_t enqueue(const PluginTensorDesc *, const PluginTensorDesc *, const void *const *,
                          void *const *, void *, cudaStream_t);
  virtual IPluginV3 *attachToContext(IPluginResourceContext *);
  virtual const PluginFieldCollection *getFieldsToSerialize();
};
class IPluginCreatorV3One : public IPluginCreatorInterface {
public:
  virtual IPluginV3 *createPlugin(const char *, const PluginFieldCollection *, TensorRTPhase);
};

struct IPluginRegistry {
  bool registerCreator(IPluginCreatorInterface &, const char *);
  IPluginCreator *getPluginCreator(const char *, const char *, const char * = "");
};
template <class __Creator> struct PluginRegistrar {};

} // namespace nvinfer1

extern "C" nvinfer1::IPluginRegistry *getPluginRegistry();
extern "C" bool initLibNvInferPlugins(void *, const char *);
#define REGISTER_TENSORRT_PLUGIN(Creator)                                                          \
  static ::nvinfer1::PluginRegistrar<Creator> pluginRegistrar##Creator {}
