/** What a project stores: the manifest and the lock. It calls {@code report} alone. */
@NullMarked
package dev.stoker.project;

import org.jspecify.annotations.NullMarked;
