#include "offline/write/paraver/joint_body.h"

#include <numeric>

#include "offline/io/file.h"
#include "offline/io/findings.h"
#include "offline/io/output_file.h"

namespace extrae::writers::paraver {

namespace fs = std::filesystem;

void append_parts(const io::PendingPath* head, const io::PendingPath& part, io::Team& team) {
  const io::File source = io::File::open(part.hidden());
  const fs::path joint = team.exchange(head != nullptr ? fs::absolute(head->hidden()).string() : "").front();
  if (!fs::exists(joint))
    throw io::Error("cannot write " + part.destination().string() + ": the ranks do not share its directory");
  const uint64_t head_size = team.gather<uint64_t>({head != nullptr ? fs::file_size(joint) : 0}).front();
  const std::vector<uint64_t> sizes = team.gather<uint64_t>({source.size()});
  const uint64_t place = std::accumulate(sizes.begin() + team.rank() + 1, sizes.end(), head_size);

  // Without the lock, NFS clients that write to one page undo each other's bytes.
  io::File target = io::File::open_locked(joint);
  target.call_it(part.destination());
  std::vector<std::byte> buffer(io::OutputFile::kBufferSize);
  for (uint64_t done = 0; done < sizes[team.rank()]; done += buffer.size()) {
    buffer.resize(std::min<uint64_t>(buffer.size(), sizes[team.rank()] - done));
    source.read(done, buffer);
    target.write(place + done, buffer);
  }
  target.close();
  team.meet();
}

}  // namespace extrae::writers::paraver
