/**
 * When jobs are due, the ledger of their firings, and what is to be started or stopped at a given moment. It reads no
 * clock and starts no process itself. It calls {@code store} and the packages before it.
 */
@NullMarked
package dev.stoker.schedule;

import org.jspecify.annotations.NullMarked;
