--- accel.fft: discrete Fourier transforms and convolution, with NumPy's names and conventions.
local convolve = require "accel.fft.convolve"
local failure = require "accel.util.failure"
local frequencies = require "accel.fft.frequencies"
local transforms = require "accel.fft.transforms"
require "accel"

---@class accel.Fft
local fft = {
  fft = transforms.along_one_axis "fft",
  ifft = transforms.along_one_axis "ifft",
  rfft = transforms.along_one_axis "rfft",
  irfft = transforms.along_one_axis "irfft",
  fft2 = transforms.along_two_axes "fft",
  ifft2 = transforms.along_two_axes "ifft",
  rfft2 = transforms.along_two_axes "rfft",
  irfft2 = transforms.along_two_axes "irfft",
  convolve = convolve,
  fftfreq = frequencies.fftfreq,
  rfftfreq = frequencies.rfftfreq,
  fftshift = frequencies.fftshift,
  ifftshift = frequencies.ifftshift,
}

for name, internal in pairs(fft) do
  fft[name] = failure.public("accel.fft." .. name, internal)
end

return fft
