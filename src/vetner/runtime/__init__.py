"""Running a trained model: its folder, its ONNX session and its CRF."""
