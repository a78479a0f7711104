# Usage: sh find_zonecast.sh CFLAGS_FILE LIBS_FILE
# Writes what pkg-config knows about the C library, as two lists for dune.
set -eu

if ! pkg-config --exists zonecast; then
    echo "pkg-config cannot find the zonecast C library: install it, or set PKG_CONFIG_PATH" >&2
    exit 1
fi
cflags=$(pkg-config --cflags zonecast)
libs=$(pkg-config --libs zonecast)

# Dune does not watch headers outside the project, but it rebuilds when a flag changes.
headers=$(for flag in $cflags "-I$(pkg-config --variable=includedir zonecast)"; do
    cat "${flag#-I}"/zonecast/*.h 2>/dev/null || true
done | cksum)
echo "($cflags -DZCML_HEADERS=${headers%% *})" >"$1"

# So that programs run without LD_LIBRARY_PATH, wherever the library is.
for flag in $(pkg-config --libs-only-L zonecast); do
    libs="$libs -Wl,-rpath,${flag#-L}"
done
echo "($libs)" >"$2"
