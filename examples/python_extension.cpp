// A Python extension in which a full GPU is a MemoryError, whatever status the library gave for it.
//
//   import gpu_buffers
//   gpu_buffers.allocate(1 << 40)  # MemoryError, with the report as its text
#include <Python.h>
#include <cuda_runtime_api.h>

#include <array>
#include <gpucheck/gpucheck.hpp>
#include <new>

namespace {

/// No C++ exception may pass through the interpreter.
template <PyObject* (*Function)(PyObject*)>
PyObject* translated(PyObject* /*module*/, PyObject* argument) noexcept {
  try {
    return Function(argument);
  } catch (const gpucheck::OutOfMemory& thrown) {
    PyErr_SetString(PyExc_MemoryError, thrown.what());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& thrown) {
    PyErr_SetString(PyExc_RuntimeError, thrown.what());
  }
  return nullptr;
}

void release(PyObject* capsule) { GPUCHECK_WARN(cudaFree(PyCapsule_GetPointer(capsule, nullptr))); }

PyObject* allocate(PyObject* size) {
  const std::size_t bytes = PyLong_AsSize_t(size);
  if (PyErr_Occurred() != nullptr) return nullptr;
  void* data = nullptr;
  GPUCHECK(cudaMalloc(&data, bytes));
  PyObject* const capsule = PyCapsule_New(data, nullptr, release);
  if (capsule == nullptr) GPUCHECK_WARN(cudaFree(data));
  return capsule;
}

std::array<PyMethodDef, 2> methods{{{"allocate", translated<allocate>, METH_O, "Allocates bytes on the GPU."}, {}}};
PyModuleDef definition{
    PyModuleDef_HEAD_INIT, "gpu_buffers", nullptr, 0, methods.data(), nullptr, nullptr, nullptr, nullptr};

}  // namespace

PyMODINIT_FUNC PyInit_gpu_buffers() { return PyModuleDef_Init(&definition); }  // NOLINT(readability-identifier-naming)
