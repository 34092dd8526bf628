#include "sound.hpp"

#include "files.hpp"

using namespace weft;

namespace {

// The bytes of sound that a WAV's header promises. Programs that write to a pipe cannot know them, and put a huge
// count.
std::ptrdiff_t promised_bytes(SndfileHandle& file) {
  const int container = file.format() & SF_FORMAT_TYPEMASK;
  if (container != SF_FORMAT_WAV && container != SF_FORMAT_WAVEX) return 0;
  SF_CHUNK_INFO chunk = {"data", 4, 0, nullptr};
  SF_CHUNK_ITERATOR* const found = sf_get_chunk_iterator(file.rawHandle(), &chunk);
  if (found == nullptr || sf_get_chunk_size(found, &chunk) != 0) return 0;
  return chunk.datalen < 0x7fff0000 ? chunk.datalen : 0;
}

// libsndfile reads what there is of such a file, and reports no error.
bool is_cut_short(SndfileHandle& file, std::ptrdiff_t file_bytes) {
  const std::ptrdiff_t promised = promised_bytes(file);
  const int byte_rate = sf_current_byterate(file.rawHandle());
  const bool whole_bytes = byte_rate > 0 && byte_rate % file.samplerate() == 0;
  return whole_bytes ? file.frames() < promised / (byte_rate / file.samplerate()) : file_bytes < promised;
}

}  // namespace

SoundReader::SoundReader(const std::string& path) : path_(path) {
  const std::ptrdiff_t bytes = input_size(path);
  file_ = SndfileHandle(path);
  if (file_.error() != 0) fail(path, std::string("cannot be read as sound: ") + file_.strError());

  Tensor<float, 2> chunk(4096, channels());
  while (const sf_count_t count = file_.readf(chunk.data(), chunk.shape()[0])) {
    if (!all_of(abs(chunk.slice(range(0, count))) <= 65536.F)) {
      fail(path, "holds a sample that is not a number, or is more than 65536 times full scale");
    }
    frames_ += count;
  }
  if (file_.error() != 0) fail(path, std::string("damaged or cut short: ") + file_.strError());
  if (frames_ == 0) fail(path, "holds no samples");
  if (is_cut_short(file_, bytes)) {
    fail(path, "is cut short: it ends after " + std::to_string(frames_) + " frames, and its header promises more");
  }
  file_ = SndfileHandle(path);
}

void SoundReader::read(View<float, 2> block) {
  if (file_.read(block.data(), block.size()) != block.size()) fail(path_, "cannot be read to its end");
}

SoundWriter::SoundWriter(const std::string& path, std::ptrdiff_t frames, int channels, int rate, int bits)
    : path_(path), frame_bytes_(channels * bits / 8) {
  if (bits != 16 && bits != 24) fail(path, "samples have 16 or 24 bits, not " + std::to_string(bits));
  if (frames > 4'000'000'000 / frame_bytes_) fail(path, "the result would pass a WAV file's limit of 4 GB");
  const int encoding = bits == 16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24;
  file_ = SndfileHandle(path, SFM_WRITE, SF_FORMAT_WAV | encoding, channels, rate);
  if (file_.error() != 0) fail(path, file_.strError());
}

void SoundWriter::write(const void* samples, std::ptrdiff_t frames) {
  if (file_.writeRaw(samples, frames * frame_bytes_) != frames * frame_bytes_) fail(path_, file_.strError());
}
