"""The published convolutional survival network in PyTorch, and its file, D7NET."""

import os
import struct
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

REDUCED, HEAD, GROUPS, EPSILON = 32, 256, 32, 1e-5


def norm(channels: int) -> nn.GroupNorm:
    return nn.GroupNorm(min(GROUPS, channels), channels, EPSILON)


def convolution(inputs: int, outputs: int, side: int = 3) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, side, padding=side // 2, bias=False)


def head(outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(REDUCED * 49, HEAD), nn.ReLU(), nn.Linear(HEAD, outputs))


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.a, self.b = convolution(channels, channels), convolution(channels, channels)
        self.na, self.nb = norm(channels), norm(channels)

    def forward(self, planes: Tensor) -> Tensor:
        return torch.relu(planes + self.nb(self.b(torch.relu(self.na(self.a(planes))))))


class Network(nn.Module):
    """Its members have the names of the file's tensors, in their order."""

    def __init__(self, channels: int = 128, blocks: int = 6) -> None:
        super().__init__()
        self.channels = channels
        self.stem = nn.Sequential(convolution(18, channels), norm(channels), nn.ReLU())
        self.tower = nn.Sequential(*(Block(channels) for _ in range(blocks)))
        self.pool = nn.Sequential(convolution(channels, REDUCED, 1), norm(REDUCED), nn.ReLU())
        self.hazard, self.lifetime, self.flow = head(12), head(1), head(2)

    def forward(self, planes: Tensor) -> Tensor:
        features = self.pool(self.tower(self.stem(planes))).flatten(1)
        return torch.cat([each(features) for each in (self.hazard, self.lifetime, self.flow)], 1)


def planes_of(boards: Tensor, next_disc: Tensor, moves_until_rise: Tensor) -> Tensor:
    contents = torch.eye(10)[(boards.long() + 9) % 10]  # the empty cell's plane comes last
    whole = torch.cat([torch.eye(7)[next_disc.long() - 1], (moves_until_rise[:, None] - 1) / 4], 1)
    planes = torch.cat([contents, whole[:, None, None].expand(-1, 7, 7, -1)], 3)
    # With the channels last in memory, group norms make training up to four times as slow on a CPU.
    return planes.permute(0, 3, 1, 2).contiguous()


def save(network: Network, file: Path) -> None:
    tensors = network.state_dict()
    shape = (18, network.channels, len(network.tower), REDUCED, 12, HEAD, 7, GROUPS)
    data = bytearray(struct.pack("<8s9IfI", b"D7NET", 1, *shape, EPSILON, len(tensors)))
    for name, tensor in tensors.items():
        layout = f"<I{len(name)}sI{tensor.dim()}I"
        data += struct.pack(layout, len(name), name.encode(), tensor.dim(), *tensor.shape)
        data += tensor.cpu().numpy().astype("<f4").tobytes()
    checksum = 0xCBF29CE484222325  # FNV-1a
    for byte in data:
        checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
    partial = file.with_name(file.name + ".partial")
    with partial.open("wb") as out:
        out.write(data + struct.pack("<Q", checksum))
        out.flush()
        os.fsync(out.fileno())
    partial.replace(file)


def load(file: Path) -> Network:
    """Of a file that `drop7 network info` accepts."""
    data = file.read_bytes()
    network = Network(*struct.unpack_from("<2I", data, 16))
    offset = struct.calcsize("<8s9IfI")
    for name, tensor in network.state_dict().items():
        offset += 4 + len(name) + 4 + 4 * tensor.dim()
        values = np.frombuffer(data, "<f4", tensor.numel(), offset)
        tensor.copy_(torch.tensor(values).reshape(tensor.shape))
        offset += values.nbytes
    return network.eval()
