// Calls any of libtorch's operators by name from Node. It knows nothing about translation.
// A tensor crosses as a BigInt handle that is never reused, and lives until JavaScript frees it.
#include <napi.h>

#include <ATen/Context.h>
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>

#include <unordered_map>

namespace {

using Call = const Napi::CallbackInfo&;

// One for each JavaScript thread.
struct Tensors {
  std::unordered_map<int64_t, at::Tensor> byHandle;
  int64_t nextHandle = 1;
};

Tensors& tensorsOf(Napi::Env env) { return *env.GetInstanceData<Tensors>(); }

int64_t toHandle(Napi::Value value) {
  TORCH_CHECK(value.IsBigInt(), "expected a tensor");
  bool lossless;
  return value.As<Napi::BigInt>().Int64Value(&lossless);
}

const at::Tensor& toTensor(Napi::Value value) {
  auto& tensors = tensorsOf(value.Env()).byHandle;
  auto found = tensors.find(toHandle(value));
  TORCH_CHECK(found != tensors.end(), "this tensor has been freed");
  return found->second;
}

// A whole number stays an integer, so that it does not turn an integer tensor into floats.
c10::IValue toScalar(double number) {
  if (std::trunc(number) == number && std::abs(number) < 0x1p53) return static_cast<int64_t>(number);
  return number;
}

c10::IValue toArgument(Napi::Value value, const c10::TypePtr& type) {
  using Kind = c10::TypeKind;
  switch (type->kind()) {
    case Kind::OptionalType:
      return value.IsNull() || value.IsUndefined() ? c10::IValue() : toArgument(value, type->containedType(0));
    case Kind::TensorType: return toTensor(value);
    case Kind::IntType:
    case Kind::SymIntType: return value.As<Napi::Number>().Int64Value();
    case Kind::FloatType: return value.As<Napi::Number>().DoubleValue();
    case Kind::NumberType: return toScalar(value.As<Napi::Number>().DoubleValue());
    case Kind::BoolType: return value.As<Napi::Boolean>().Value();
    case Kind::StringType: return value.As<Napi::String>().Utf8Value();
    case Kind::DeviceObjType: return c10::Device(value.As<Napi::String>().Utf8Value());
    case Kind::ListType: {
      auto items = value.As<Napi::Array>();
      c10::impl::GenericList list(type->containedType(0));
      for (uint32_t i = 0; i < items.Length(); i++) list.push_back(toArgument(items.Get(i), type->containedType(0)));
      return list;
    }
    default: TORCH_CHECK(false, "arguments of type ", type->str(), " are not supported");
  }
}

Napi::Value toResult(Napi::Env env, const c10::IValue& value);

Napi::Value toResults(Napi::Env env, c10::ArrayRef<c10::IValue> values) {
  auto results = Napi::Array::New(env, values.size());
  for (uint32_t i = 0; i < values.size(); i++) results.Set(i, toResult(env, values[i]));
  return results;
}

Napi::Value toResult(Napi::Env env, const c10::IValue& value) {
  if (value.isTensor() && value.toTensor().defined()) {
    auto& tensors = tensorsOf(env);
    tensors.byHandle.emplace(tensors.nextHandle, value.toTensor());
    return Napi::BigInt::New(env, tensors.nextHandle++);
  }
  if (value.isList()) return toResults(env, value.toListRef());
  if (value.isBool()) return Napi::Boolean::New(env, value.toBool());
  if (value.isScalar()) return Napi::Number::New(env, value.toScalar().toDouble());
  return env.Undefined();
}

// Turns libtorch's exceptions into JavaScript errors, without their kilobytes of C++ stack.
template <typename Body>
Napi::Function function(Napi::Env env, const std::string& name, Body body) {
  return Napi::Function::New(env, [name, body](Call call) -> Napi::Value {
    try {
      c10::InferenceMode withoutAutograd;
      return toResult(call.Env(), body(call));
    } catch (const c10::Error& error) {
      throw Napi::Error::New(call.Env(), name + ": " + error.what_without_backtrace());
    } catch (const std::exception& error) {
      throw Napi::Error::New(call.Env(), name + ": " + error.what());
    }
  });
}

c10::IValue callOperator(const c10::OperatorHandle& op, Call call) {
  const auto& parameters = op.schema().arguments();
  TORCH_CHECK(call.Length() <= parameters.size(), "too many arguments");
  torch::jit::Stack stack;
  for (size_t i = 0; i < parameters.size(); i++) {
    const auto& fallback = parameters[i].default_value();
    stack.push_back(call[i].IsUndefined() && fallback ? *fallback : toArgument(call[i], parameters[i].type()));
  }
  op.callBoxed(stack);
  if (stack.size() == 1) return stack[0];
  c10::impl::GenericList results(c10::AnyType::get());
  for (auto& result : stack) results.push_back(std::move(result));
  return results;
}

// Gives undefined if this build of libtorch lacks the operator.
Napi::Value findOperator(Call call) {
  std::string name = call[0].As<Napi::String>(), overload = call[1].As<Napi::String>();
  auto op = c10::Dispatcher::singleton().findSchema({name, overload});
  if (!op) return call.Env().Undefined();
  return function(call.Env(), name, [op](Call inner) { return callOperator(*op, inner); });
}

// A typed array's memory as a flat tensor. It must not outlive the call.
at::Tensor borrow(Napi::Value array, Napi::Value dtype) {
  auto elements = array.As<Napi::TypedArray>();
  auto type = static_cast<at::ScalarType>(dtype.As<Napi::Number>().Int32Value());
  TORCH_CHECK(c10::elementSize(type) == elements.ElementSize(), "the array does not hold elements of this type");
  auto* start = static_cast<char*>(elements.ArrayBuffer().Data()) + elements.ByteOffset();
  return at::from_blob(start, {static_cast<int64_t>(elements.ElementLength())}, type);
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  env.SetInstanceData(new Tensors());
  auto define = [&](const char* name, auto body) { exports.Set(name, function(env, name, body)); };
  exports.Set("findOperator", Napi::Function::New(env, findOperator));
  define("free", [](Call call) {
    for (size_t i = 0; i < call.Length(); i++) tensorsOf(call.Env()).byHandle.erase(toHandle(call[i]));
    return c10::IValue();
  });
  define("countTensors", [](Call call) { return static_cast<int64_t>(tensorsOf(call.Env()).byHandle.size()); });
  define("shape", [](Call call) { return toTensor(call[0]).sizes().vec(); });
  define("copyFromArray", [](Call call) {
    const auto& tensor = toTensor(call[0]);
    tensor.copy_(borrow(call[1], call[2]).view(tensor.sizes()));
    return c10::IValue();
  });
  define("copyToArray", [](Call call) {
    const auto& tensor = toTensor(call[0]);
    borrow(call[1], call[2]).view(tensor.sizes()).copy_(tensor);
    return c10::IValue();
  });
  define("seed", [](Call call) {
    at::manual_seed(call[0].As<Napi::Number>().Int64Value());
    return c10::IValue();
  });
  return exports;
}

}  // namespace

NODE_API_MODULE(bridge, initialize)
