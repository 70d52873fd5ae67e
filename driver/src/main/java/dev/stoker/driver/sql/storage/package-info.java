/** Data as it lies on a file system: formats, listings, and the journalled swap. It calls no other package here. */
@NullMarked
package dev.stoker.driver.sql.storage;

import org.jspecify.annotations.NullMarked;
