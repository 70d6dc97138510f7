"""Neural networks as ONNX models, for other programs."""
