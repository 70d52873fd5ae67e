/** The cache that all projects share, and the one downloader that fills it. It calls {@code report} alone. */
@NullMarked
package dev.stoker.store;

import org.jspecify.annotations.NullMarked;
