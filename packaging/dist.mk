# Packages for this machine that need no Rust, in dist/. The release workflow makes them for others.

DIST_NAME = bargein-$(C_VERSION)-$(shell rustc --print host-tuple)

.PHONY: dist dist-wheel dist-npm dist-c test-install

dist: dist-wheel dist-npm dist-c

dist-wheel: .venv/.ready
	$(BIN)/maturin build --locked --release --strip --features abi3 --out dist

dist-npm: BINDINGS_FLAGS = --release
dist-npm: node-binding
	node packaging/pack_npm.mjs platform
	node packaging/pack_npm.mjs main

# Its pkg-config file finds the library wherever the archive is unpacked.
dist-c:
	rm -rf build/$(DIST_NAME)
	$(MAKE) install PREFIX=build/$(DIST_NAME)
	sed -e 's|@PREFIX@|$${pcfiledir}/../..|; s|@INCLUDEDIR@|$${prefix}/include|; s|@LIBDIR@|$${prefix}/lib|' \
	    -e 's|@VERSION@|$(C_VERSION)|' ffi/bargein.pc.in > build/$(DIST_NAME)/lib/pkgconfig/bargein.pc
	cp LICENSE NOTICE build/$(DIST_NAME)
	mkdir -p dist
	tar -czf dist/$(DIST_NAME).tar.gz -C build $(DIST_NAME)

# Installs each package outside the checkout with no Rust, and then from the last commit's git URL.
test-install: dist
	sh tests/install/packages.sh
	REPO=file://$(CURDIR) sh tests/install/python.sh
	REPO=file://$(CURDIR) sh tests/install/node.sh
