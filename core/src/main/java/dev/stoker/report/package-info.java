/** How an operation tells the user what it is doing. It calls no other package. */
@NullMarked
package dev.stoker.report;

import org.jspecify.annotations.NullMarked;
