# The Debian package and the tarball, which scripts/package has CPack make.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME warpscope)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "cycle-level GPU simulator")
set(CPACK_PACKAGE_CONTACT "The Warpscope project")
set(CPACK_STRIP_FILES ON)
string(TOLOWER "warpscope-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
    CPACK_PACKAGE_FILE_NAME)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, slurm-client")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs CUDA C, PTX and binaries from nvcc on a model of a GPU, and shows why they are slow.")

include(CPack)
