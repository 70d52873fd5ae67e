/** The <code>{params.x}</code> and <code>{run.time}</code> placeholders of a manifest. */
@NullMarked
package dev.stoker.protocol.placeholder;

import org.jspecify.annotations.NullMarked;
