/** What a command tells the JVM that submits a program to a cluster. It calls the rest of {@code protocol}. */
@NullMarked
package dev.stoker.protocol.cluster;

import org.jspecify.annotations.NullMarked;
