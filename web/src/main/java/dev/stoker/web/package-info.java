/**
 * The pages of {@code stoker serve}: a thin shell over {@code ops}, like the command line. What is long or heavy runs
 * as a child command. The public records are what the templates in {@code src/main/jte} read.
 */
@NullMarked
package dev.stoker.web;

import org.jspecify.annotations.NullMarked;
