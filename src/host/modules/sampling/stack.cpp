// libunwind's local mode takes the loader's lock, which the interrupted code may hold. So this uses its
// remote mode on our own process, with a lookup that takes no lock and reads that cannot fault.
#include "host/modules/sampling/stack.h"

#include <dlfcn.h>
#include <libunwind-x86_64.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "shared/platform/library_function.h"
#include "shared/platform/loaded_object.h"

namespace extrae::modules::sampling {
namespace {

struct Unwinder {
  decltype(&unw_create_addr_space) create_space;
  decltype(&unw_init_remote) begin;
  decltype(&unw_step) step;
  decltype(&unw_get_reg) get_register;
  int (*search_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t*, unw_proc_info_t*, int, void*);
  unw_addr_space_t space;
};

enum class Stage : uint8_t { kUnopened, kOpening, kOpen };
constinit std::atomic<Stage> stage{Stage::kUnopened};
constinit Unwinder unwinder{};  // published by `stage`

// A fork waits for the walks in progress, or the child could inherit one of libunwind's locks held.
constinit std::atomic<unsigned> walks{0};
constinit std::atomic<unsigned> forks{0};

struct Walk {
  const ucontext_t& context;
  std::array<uint64_t, 16> readable_pages{};
};

// The kernel copies the mask in before it rejects the invalid request.
bool is_readable(Walk& walk, uint64_t address) {
  constexpr uint64_t kPageSize = 4096;
  const uint64_t page = address / kPageSize;
  if (page == 0) return false;
  uint64_t& known = walk.readable_pages[page % walk.readable_pages.size()];
  if (known != page && syscall(SYS_rt_sigprocmask, -1, page * kPageSize, nullptr, sizeof(uint64_t)) != 0 &&
      errno == EINVAL) {
    known = page;
  }
  return known == page;
}

template <typename T>
bool read(Walk& walk, uint64_t address, T& value) {
  if (!is_readable(walk, address) || !is_readable(walk, address + sizeof value - 1)) return false;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as numbers
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return true;
}

int access_memory(unw_addr_space_t /*space*/, unw_word_t address, unw_word_t* value, int writes, void* walk) {
  return writes == 0 && read(*static_cast<Walk*>(walk), address, *value) ? 0 : -UNW_EINVAL;
}

int access_register(unw_addr_space_t /*space*/, unw_regnum_t number, unw_word_t* value, int writes,
                    void* walk) {
  constexpr std::array<int, 17> kInDwarfOrder{REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                              REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                              REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  if (writes != 0 || static_cast<size_t>(number) >= kInDwarfOrder.size()) return -UNW_EBADREG;
  *value = static_cast<Walk*>(walk)->context.uc_mcontext.gregs[kInDwarfOrder[number]];
  return 0;
}

// The start of .eh_frame_hdr, in the encodings that linkers use. Pairs of 32-bit offsets follow it.
struct FrameIndex {
  static constexpr std::array<uint8_t, 4> kUsualForm{1, 0x1b, 0x03, 0x3b};
  std::array<uint8_t, 4> form;
  int32_t frames;
  uint32_t count;
};

// Any error but UNW_ENOINFO ends the walk. That one would make libunwind guess.
int find_procedure(unw_addr_space_t space, unw_word_t address, unw_proc_info_t* info, int needs_rules,
                   void* walk) {
  const std::optional<platform::LoadedObject> object = platform::find_running_object(address);
  if (!object) return -UNW_EINVALIDIP;
  const auto segment = std::ranges::find(object->segments, uint32_t{PT_GNU_EH_FRAME}, &Elf64_Phdr::p_type);
  if (segment == object->segments.end()) return -UNW_EINVALIDIP;
  const uint64_t start = object->bias + segment->p_vaddr;
  FrameIndex index{};
  if (!read(*static_cast<Walk*>(walk), start, index) || index.form != FrameIndex::kUsualForm)
    return -UNW_EINVALIDIP;
  unw_dyn_info_t table{};
  table.start_ip = object->begin;
  table.end_ip = object->end;
  table.format = UNW_INFO_FORMAT_REMOTE_TABLE;
  table.u.rti.segbase = start;
  table.u.rti.table_data = start + sizeof index;
  table.u.rti.table_len = index.count;  // in words
  return unwinder.search_table(space, address, &table, info, needs_rules, walk) == 0 ? 0 : -UNW_EINVALIDIP;
}

bool load() {
  void* library = dlopen("libunwind-x86_64.so.8", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr ||
      !platform::find_in(library, "_Ux86_64_create_addr_space", unwinder.create_space) ||
      !platform::find_in(library, "_Ux86_64_init_remote", unwinder.begin) ||
      !platform::find_in(library, "_Ux86_64_step", unwinder.step) ||
      !platform::find_in(library, "_Ux86_64_get_reg", unwinder.get_register) ||
      !platform::find_in(library, "_Ux86_64_dwarf_search_unwind_table", unwinder.search_table)) {
    dlerror();  // NOLINT(concurrency-mt-unsafe): the error is not the program's
    return false;
  }
  unw_accessors_t accessors{};
  accessors.find_proc_info = find_procedure;
  accessors.put_unwind_info = [](unw_addr_space_t, unw_proc_info_t*, void*) {};
  accessors.get_dyn_info_list_addr = [](unw_addr_space_t, unw_word_t*, void*) { return -UNW_ENOINFO; };
  accessors.access_mem = access_memory;
  accessors.access_reg = access_register;
  accessors.access_fpreg = [](unw_addr_space_t, unw_regnum_t, unw_fpreg_t*, int, void*) {
    return -UNW_EBADREG;
  };
  unwinder.space = unwinder.create_space(&accessors, 0);
  return unwinder.space != nullptr;
}

Walked walk_up(const ucontext_t& context, std::span<uint64_t> addresses) {
  Walk walk{context};
  unw_cursor_t cursor;
  if (unwinder.begin(&cursor, unwinder.space, &walk) != 0) return {};
  for (size_t count = 0;; ++count) {
    const int result = unwinder.step(&cursor);
    if (result <= 0 || count == addresses.size() ||
        unwinder.get_register(&cursor, UNW_REG_IP, &addresses[count]) != 0)
      return {count, result == 0};
  }
}

// The first walk does it, which is better not left to a handler. libunwind then opens a pipe for good, so the
// low descriptors are taken meanwhile: the program's files get the numbers that they would get untraced.
void set_up_libunwind() {
  constexpr size_t kLowDescriptors = 54;  // the runtime's files come after the pipe
  std::array<int, kLowDescriptors> taken{};
  size_t count = 0;
  while (count < taken.size()) {
    const int descriptor = taken[count] = eventfd(0, EFD_CLOEXEC);
    if (descriptor >= 0) ++count;
    if (descriptor < 0 || descriptor + 1 >= std::ssize(taken)) break;
  }
  const ucontext_t nowhere{};
  walk_up(nowhere, {});
  for (const int descriptor : std::span(taken.data(), count)) syscall(SYS_close, descriptor);
}

void hold_walks() {
  ++forks;
  while (walks != 0) usleep(50);
}

}  // namespace

const char* open_unwinder() {
  Stage seen = Stage::kUnopened;
  if (!stage.compare_exchange_strong(seen, Stage::kOpening)) return nullptr;
  if (!load()) {
    stage = Stage::kUnopened;
    return "cannot load libunwind-x86_64.so.8 (Debian: libunwind8)";
  }
  set_up_libunwind();
  pthread_atfork(hold_walks, [] { --forks; }, [] { forks = walks = 0; });
  stage = Stage::kOpen;
  return nullptr;
}

Walked find_callers(const ucontext_t& context, std::span<uint64_t> addresses) {
  if (stage != Stage::kOpen) return {};
  ++walks;
  const Walked walked = forks == 0 ? walk_up(context, addresses) : Walked();
  --walks;
  return walked;
}

}  // namespace extrae::modules::sampling
