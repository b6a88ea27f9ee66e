// What builds and runs a TensorRT engine. The layers are one class, and their settings are not
// typed.
#pragma once

namespace __cuda_lint {

/// An argument that has nothing to do with the GPU's memory.
struct Setting {
  Setting() = default;
  template <class __T> Setting(const __T &) {}
  Setting(std::initializer_list<Setting>) {}
};

} // namespace __cuda_lint

#define __CUDA_LINT_SETTINGS                                                                       \
  ::__cuda_lint::Setting = {}, ::__cuda_lint::Setting = {}, ::__cuda_lint::Setting = {}
#define __CUDA_LINT_SETTER(Name) bool Name(__CUDA_LINT_SETTINGS, ::__cuda_lint::Setting = {});
#define __CUDA_LINT_ADDER(Name) ILayer *add##Name(__CUDA_LINT_SETTINGS, __CUDA_LINT_SETTINGS);
#define __CUDA_LINT_LAYER(Name) using I##Name##Layer = ILayer;
// clang-format off
#define __CUDA_LINT_LAYERS(X) \
  X(Activation) X(Cast) X(Concatenation) X(Constant) X(Convolution) X(Deconvolution) \
  X(Dequantize) X(Einsum) X(ElementWise) X(Fill) X(FullyConnected) X(Gather) X(GridSample) \
  X(Identity) X(LRN) X(LoopOutput) X(MatrixMultiply) X(NMS) X(Normalization) X(OneHot) X(Padding) \
  X(ParametricReLU) X(PluginV2) X(PluginV3) X(Pooling) X(Quantize) X(Recurrence) X(Reduce) \
  X(Resize) X(RNNv2) X(Scale) X(Scatter) X(Select) X(Shape) X(Shuffle) X(Slice) X(SoftMax) \
  X(TopK) X(TripLimit) X(Unary)
// clang-format on

namespace nvinfer1 {

enum class ActivationType {
  kRELU,
  kSIGMOID,
  kTANH,
  kLEAKY_RELU,
  kELU,
  kSELU,
  kSOFTSIGN,
  kSOFTPLUS,
  kCLIP,
  kHARD_SIGMOID
};
enum class BuilderFlag {
  kFP16,
  kINT8,
  kDEBUG,
  kGPU_FALLBACK,
  kSTRICT_TYPES,
  kREFIT,
  kDISABLE_TIMING_CACHE,
  kTF32
};
enum class ElementWiseOperation {
  kSUM,
  kPROD,
  kMAX,
  kMIN,
  kSUB,
  kDIV,
  kPOW,
  kFLOOR_DIV,
  kAND,
  kOR,
  kXOR,
  kEQUAL,
  kGREATER,
  kLESS
};
enum class InterpolationMode { kNEAREST, kLINEAR, kCUBIC };
enum class LoopOutput { kLAST_VALUE, kCONCATENATE, kREVERSE };
enum class MatrixOperation { kNONE, kTRANSPOSE, kVECTOR };
enum class MemoryPoolType { kWORKSPACE };
enum class NetworkDefinitionCreationFlag {
  kEXPLICIT_BATCH,
  kEXPLICIT_PRECISION,
  kSTRONGLY_TYPED = 1
};
enum class OptProfileSelector { kMIN, kOPT, kMAX };
enum class PaddingMode { kEXPLICIT_ROUND_DOWN, kEXPLICIT_ROUND_UP, kSAME_UPPER, kSAME_LOWER };
enum class PoolingType { kMAX, kAVERAGE };
enum class ReduceOperation { kSUM, kPROD, kMAX, kMIN, kAVG };
enum class ResizeCoordinateTransformation { kALIGN_CORNERS, kASYMMETRIC, kHALF_PIXEL };
enum class SampleMode { kSTRICT_BOUNDS, kWRAP, kCLAMP, kFILL, kREFLECT };
enum class ScaleMode { kUNIFORM, kCHANNEL, kELEMENTWISE };
enum class TensorIOMode { kNONE, kINPUT, kOUTPUT };
enum class TopKOperation { kMAX, kMIN };
enum class TripLimit { kCOUNT, kWHILE };
enum class UnaryOperation {
  kEXP,
  kLOG,
  kSQRT,
  kRECIP,
  kABS,
  kNEG,
  kSIN,
  kCOS,
  kTAN,
  kCEIL = 16,
  kFLOOR,
  kERF,
  kNOT
};
using ResizeMode = InterpolationMode;

class IInt8Calibrator {
public:
  virtual ~IInt8Calibrator() = default;
  virtual int32_t getBatchSize() const;
  virtual bool getBatch(void *[], const char *[], int32_t);
  virtual const void *readCalibrationCache(size_t &);
  virtual void writeCalibrationCache(const void *, size_t);
};
class IInt8EntropyCalibrator2 : public IInt8Calibrator {};
class IInt8MinMaxCalibrator : public IInt8Calibrator {};

class IOutputAllocator {
public:
  virtual ~IOutputAllocator() = default;
  virtual void *reallocateOutput(const char *, void *, uint64_t, uint64_t);
  virtual void *reallocateOutputAsync(const char *, void *, uint64_t, uint64_t, cudaStream_t);
  virtual void notifyShape(const char *, const Dims &);
};

class ITensor {
public:
  Dims getDimensions() const;
  DataType getType() const;
  const char *getName() const;
  __CUDA_LINT_SETTER(setDimensions)
  __CUDA_LINT_SETTER(setDynamicRange)
  __CUDA_LINT_SETTER(setName)
  __CUDA_LINT_SETTER(setType)
};

class ILayer {
public:
  ITensor *getInput(int32_t) const;
  ITensor *getOutput(int32_t) const;
  int32_t getNbInputs() const;
  int32_t getNbOutputs() const;
  const char *getName() const;
  __CUDA_LINT_SETTER(setAlignCorners)
  __CUDA_LINT_SETTER(setAlpha)
  __CUDA_LINT_SETTER(setAverageCountExcludesPadding)
  __CUDA_LINT_SETTER(setAxes)
  __CUDA_LINT_SETTER(setAxis)
  __CUDA_LINT_SETTER(setBeta)
  __CUDA_LINT_SETTER(setChannelAxis)
  __CUDA_LINT_SETTER(setCoordinateTransformation)
  __CUDA_LINT_SETTER(setDilation)
  __CUDA_LINT_SETTER(setDilationNd)
  __CUDA_LINT_SETTER(setEpsilon)
  __CUDA_LINT_SETTER(setFirstTranspose)
  __CUDA_LINT_SETTER(setInput)
  __CUDA_LINT_SETTER(setMode)
  __CUDA_LINT_SETTER(setName)
  __CUDA_LINT_SETTER(setNbElementWiseDims)
  __CUDA_LINT_SETTER(setNbGroups)
  __CUDA_LINT_SETTER(setOutputDimensions)
  __CUDA_LINT_SETTER(setOutputType)
  __CUDA_LINT_SETTER(setPadding)
  __CUDA_LINT_SETTER(setPaddingMode)
  __CUDA_LINT_SETTER(setPaddingNd)
  __CUDA_LINT_SETTER(setPostPadding)
  __CUDA_LINT_SETTER(setPrePadding)
  __CUDA_LINT_SETTER(setPrecision)
  __CUDA_LINT_SETTER(setReshapeDimensions)
  __CUDA_LINT_SETTER(setResizeMode)
  __CUDA_LINT_SETTER(setScales)
  __CUDA_LINT_SETTER(setSecondTranspose)
  __CUDA_LINT_SETTER(setStride)
  __CUDA_LINT_SETTER(setStrideNd)
};
__CUDA_LINT_LAYERS(__CUDA_LINT_LAYER)

class INetworkDefinition {
public:
  ITensor *addInput(__CUDA_LINT_SETTINGS);
  __CUDA_LINT_LAYERS(__CUDA_LINT_ADDER)
  __CUDA_LINT_ADDER(ConvolutionNd)
  __CUDA_LINT_ADDER(DeconvolutionNd)
  __CUDA_LINT_ADDER(PaddingNd)
  __CUDA_LINT_ADDER(PoolingNd)
  __CUDA_LINT_ADDER(ScaleNd)
  INetworkDefinition *addLoop();
  ITensor *getInput(int32_t) const;
  ITensor *getOutput(int32_t) const;
  ILayer *getLayer(int32_t) const;
  int32_t getNbInputs() const;
  int32_t getNbOutputs() const;
  int32_t getNbLayers() const;
  void markOutput(ITensor &);
  void destroy();
};
using ILoop = INetworkDefinition;

class IHostMemory {
public:
  void *data() const;
  size_t size() const;
  void destroy();
};

class ICudaEngine;
class IExecutionContext {
public:
  const ICudaEngine &getEngine() const;
  bool execute(int32_t, void *const *);
  bool executeV2(void *const *);
  bool enqueue(int32_t, void *const *, cudaStream_t, cudaEvent_t *);
  bool enqueueV2(void *const *, cudaStream_t, cudaEvent_t *);
  bool enqueueV3(cudaStream_t);
  bool setTensorAddress(const char *, void *);
  bool setInputTensorAddress(const char *, const void *);
  bool setOutputTensorAddress(const char *, void *);
  bool setOutputAllocator(const char *, IOutputAllocator *);
  Dims getBindingDimensions(int32_t) const;
  Dims getTensorShape(const char *) const;
  __CUDA_LINT_SETTER(setBindingDimensions)
  __CUDA_LINT_SETTER(setInputShape)
  __CUDA_LINT_SETTER(setOptimizationProfile)
  __CUDA_LINT_SETTER(setProfiler)
  void destroy();
};

class ICudaEngine {
public:
  IExecutionContext *createExecutionContext();
  IHostMemory *serialize() const;
  int32_t getMaxBatchSize() const;
  int32_t getNbBindings() const;
  int32_t getNbIOTensors() const;
  int32_t getBindingIndex(const char *) const;
  const char *getBindingName(int32_t) const;
  const char *getIOTensorName(int32_t) const;
  bool bindingIsInput(int32_t) const;
  Dims getBindingDimensions(int32_t) const;
  Dims getTensorShape(const char *) const;
  DataType getBindingDataType(int32_t) const;
  DataType getTensorDataType(const char *) const;
  TensorIOMode getTensorIOMode(const char *) const;
  void destroy();
};

class IOptimizationProfile {
public:
  __CUDA_LINT_SETTER(setDimensions)
};

class IBuilderConfig {
public:
  __CUDA_LINT_SETTER(addOptimizationProfile)
  __CUDA_LINT_SETTER(setBuilderOptimizationLevel)
  __CUDA_LINT_SETTER(setFlag)
  __CUDA_LINT_SETTER(setMaxWorkspaceSize)
  __CUDA_LINT_SETTER(setMemoryPoolLimit)
  void setInt8Calibrator(IInt8Calibrator *);
  void destroy();
};

class IBuilder {
public:
  INetworkDefinition *createNetwork();
  INetworkDefinition *createNetworkV2(uint32_t);
  IBuilderConfig *createBuilderConfig();
  IOptimizationProfile *createOptimizationProfile();
  ICudaEngine *buildCudaEngine(INetworkDefinition &);
  ICudaEngine *buildEngineWithConfig(INetworkDefinition &, IBuilderConfig &);
  IHostMemory *buildSerializedNetwork(INetworkDefinition &, IBuilderConfig &);
  bool platformHasFastFp16() const;
  bool platformHasFastInt8() const;
  __CUDA_LINT_SETTER(setMaxBatchSize)
  __CUDA_LINT_SETTER(setMaxWorkspaceSize)
  void destroy();
};

class IRuntime {
public:
  ICudaEngine *deserializeCudaEngine(const void *, size_t, void * = nullptr);
  void destroy();
};

IBuilder *createInferBuilder(ILogger &);
IRuntime *createInferRuntime(ILogger &);

} // namespace nvinfer1
