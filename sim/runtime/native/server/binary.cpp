#include "runtime/native/server/binary.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "cuda/driver_calls.h"
#include "support/error.h"

namespace warpscope::native {
namespace {

constexpr std::size_t kMostItems = 1 << 16;
constexpr std::size_t kLongestName = 256;

/// These start with the driver, which is not there.
constexpr std::array kUnsupported = {"libcublas",   "libcudnn",    "libcufft",    "libcurand",
                                     "libcusolver", "libcusparse", "libcutensor", "libnccl",
                                     "libnpp",      "libnvjpeg",   "libcupti"};

/// Zeros stand for whatever lies beyond the end of the file.
template <class T>
std::vector<T> read_items(std::ifstream& file, std::uint64_t offset, std::size_t count) {
    std::vector<T> items(std::min(count, kMostItems));
    file.clear();
    file.seekg(static_cast<std::streamoff>(offset));
    file.read(reinterpret_cast<char*>(items.data()),
              static_cast<std::streamsize>(items.size() * sizeof(T)));
    return items;
}

}  // namespace

bool Binary::needs(std::string_view prefix) const {
    return std::ranges::any_of(libraries,
                               [&](const std::string& name) { return name.starts_with(prefix); });
}

Binary inspect_binary(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    const Elf64_Ehdr header = read_items<Elf64_Ehdr>(file, 0, 1)[0];
    Binary binary;
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_ident[EI_CLASS] != ELFCLASS64) {
        return binary;
    }
    const auto sections = read_items<Elf64_Shdr>(file, header.e_shoff, header.e_shnum);
    const auto name_at = [&](std::size_t table, std::uint64_t offset) -> std::string {
        if (table >= sections.size()) {
            return "";
        }
        const auto letters =
            read_items<char>(file, sections[table].sh_offset + offset, kLongestName);
        return {letters.begin(), std::ranges::find(letters, '\0')};
    };
    for (const Elf64_Shdr& section : sections) {
        binary.has_kernels |= name_at(header.e_shstrndx, section.sh_name) == ".nv_fatbin";
        const std::size_t entries =
            section.sh_type == SHT_DYNAMIC ? section.sh_size / sizeof(Elf64_Dyn) : 0;
        for (const Elf64_Dyn& entry : read_items<Elf64_Dyn>(file, section.sh_offset, entries)) {
            if (entry.d_tag == DT_NEEDED) {
                binary.libraries.push_back(name_at(section.sh_link, entry.d_un.d_val));
            }
        }
        const std::size_t symbols =
            section.sh_type == SHT_DYNSYM ? section.sh_size / sizeof(Elf64_Sym) : 0;
        for (const Elf64_Sym& symbol : read_items<Elf64_Sym>(file, section.sh_offset, symbols)) {
            if (symbol.st_shndx == SHN_UNDEF) {
                binary.imports.push_back(name_at(section.sh_link, symbol.st_name));
            }
        }
    }
    return binary;
}

void require_drop_in(const Binary& binary, const std::string& path) {
    for (const std::string& library : binary.libraries) {
        if (library.starts_with("libcudart.") && library != "libcudart.so.13") {
            throw InputError({path}, "it needs " + library +
                                         ", and Warpscope stands in for CUDA 13's runtime. Rebuild "
                                         "it with CUDA 13's nvcc and -cudart shared");
        }
        if (std::ranges::any_of(kUnsupported,
                                [&](const char* prefix) { return library.starts_with(prefix); })) {
            throw InputError({path},
                             "it links " + library +
                                 ", which needs a real GPU. Replace its calls with the "
                                 "runtime's or with kernels of your own, and link without it");
        }
    }
    for (const std::string& name : binary.imports) {
        if (binary.needs("libcuda.") && cuda::is_drivers_name(name) &&
            std::ranges::count(cuda::kDriverCalls, name) == 0) {
            throw InputError({path},
                             "it calls " + name +
                                 " of libcuda, which needs a real GPU. Of the driver's "
                                 "calls, Warpscope has those for tiled tensor maps; replace "
                                 "the others with the runtime's");
        }
    }
    if (binary.has_kernels && !binary.needs("libcudart.")) {
        throw InputError({path},
                         "the CUDA runtime is linked into it statically, so Warpscope "
                         "cannot stand in. Link it again with nvcc -cudart shared");
    }
}

}  // namespace warpscope::native
