"""Training in bfloat16, on hardware that has it. Emulated, it is slower than float32."""

import torch


def mixed_precision(device: torch.device) -> torch.autocast:
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=is_native)
