/* Protobuf written as text, so that a test shows its input. Fields stand apart by spaces:
 *
 *   8:100  a varint, which may be negative    47=7    a fixed64        44~1.5  a double
 *   23'a'  a text                             11{…}   a message        <0a00>  raw bytes
 *   50z{…} a message packed with zlib         133Z{…} the same with zstd */
#pragma once

#include "ember-test.h"

GString *ember_test_wire (const char *text);
GString *ember_test_zstd (const void *bytes, gsize length);
/* Each input is text as above. It must give its dump, also gzipped; cut anywhere, it must load or be refused.
 * With EMBER_SEEDS set, each is also written to that folder, for scripts/fuzz. */
void ember_test_add_wire_cases (const EmberImportCase *cases, guint count);
EmberProfile *ember_test_load_wire (const char *text);
