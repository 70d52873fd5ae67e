/** Turns a SQL script and its parameters into statements, the same way before Spark starts and inside it. */
@NullMarked
package dev.stoker.protocol.sql;

import org.jspecify.annotations.NullMarked;
