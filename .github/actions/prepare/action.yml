name: Prepare
description: Installs Rust, and on Windows and macOS the libraries that ./dev installs on Linux.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy
        rustup default 1.95
    - if: runner.os == 'macOS'
      shell: bash
      run: |
        brew install assimp dylibbundler
        echo "LIBRARY_PATH=$(brew --prefix)/lib" >>"$GITHUB_ENV"
        echo "CPATH=$(brew --prefix)/include" >>"$GITHUB_ENV"
    - if: runner.os == 'Windows'
      shell: bash
      run: |
        vcpkg install assimp:x64-windows
        installed=$VCPKG_INSTALLATION_ROOT/installed/x64-windows
        cp "$installed"/lib/assimp-*.lib "$installed/lib/assimp.lib"
        {
          echo "LIB=$installed/lib"
          echo "CPATH=$installed/include"
          echo "ASSIMP_DLLS=$(cygpath "$installed/bin")"
        } >>"$GITHUB_ENV"
        echo "$installed/bin" >>"$GITHUB_PATH"
