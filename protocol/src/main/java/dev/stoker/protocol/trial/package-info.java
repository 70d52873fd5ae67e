/** What a trial asks of the driver, and what the driver leaves for it in scratch space. */
@NullMarked
package dev.stoker.protocol.trial;

import org.jspecify.annotations.NullMarked;
