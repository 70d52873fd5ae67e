/** Makes pipelines concrete for one run: placeholders, order, inputs. It calls the packages up to {@code resolve}. */
@NullMarked
package dev.stoker.plan;

import org.jspecify.annotations.NullMarked;
