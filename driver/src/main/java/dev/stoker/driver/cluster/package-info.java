/**
 * Submits a program through Spark's own submit code, and watches over it on the cluster's nodes. It calls {@code jvm},
 * {@code guard} and {@code sql.storage}.
 */
@NullMarked
package dev.stoker.driver.cluster;

import org.jspecify.annotations.NullMarked;
