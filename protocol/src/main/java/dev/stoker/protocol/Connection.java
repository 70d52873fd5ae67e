package dev.stoker.protocol;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;

/**
 * Messages over a socket that only the user can open. Each is a tag, a length and a body: the bytes of a stream as they
 * are, anything else in Java's serial form. One thread may receive while others send.
 */
public final class Connection implements Closeable {
    private static final int HEADER = 5;
    private static final byte OBJECT = -1;
    private static final byte READY = -2;
    private static final Message.Stream[] STREAMS = Message.Stream.values();

    private final SocketChannel channel;

    public Connection(SocketChannel channel) {
        this.channel = channel;
    }

    /** The first record that a JVM deserialises costs it some 30 ms, which a command can spend on another core. */
    public static void preload() {
        try {
            decode(encode(new Message.Compiled(List.of(new Message.Jar("", "", 0, 0)), List.of())));
            decode(encode(new Message.Finished(0, false, List.of(), null)));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    public synchronized void send(Message message) throws IOException {
        if (message instanceof Message.Bytes bytes) {
            write((byte) bytes.stream().ordinal(), bytes.content());
        } else if (message instanceof Message.Ready) {
            write(READY, new byte[0]);
        } else {
            write(OBJECT, encode(message));
        }
    }

    /** The next message. Throws {@link EOFException} when the other side is gone. */
    public Message receive() throws IOException {
        ByteBuffer header = read(HEADER);
        byte tag = header.get();
        byte[] body = read(header.getInt()).array();
        if (tag == READY) {
            return new Message.Ready();
        } else if (tag != OBJECT) {
            return new Message.Bytes(STREAMS[tag], body);
        }
        return decode(body);
    }

    private static byte[] encode(Message message) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new PortableCodes(body)) {
            objects.writeObject(message);
        }
        return body.toByteArray();
    }

    private static Message decode(byte[] body) throws IOException {
        try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(body))) {
            return (Message) objects.readObject();
        } catch (ClassNotFoundException unknown) {
            throw new IllegalStateException("the command and the driver are of different builds", unknown);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void write(byte tag, byte[] body) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(HEADER + body.length);
        frame.put(tag).putInt(body.length).put(body).flip();
        while (frame.hasRemaining()) {
            channel.write(frame);
        }
    }

    private ByteBuffer read(int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(length);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException();
            }
        }
        return buffer.flip();
    }

    /** Sends an error code by its name, since the receiver may lack the sender's enum. */
    private static final class PortableCodes extends ObjectOutputStream {
        PortableCodes(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) {
            return value instanceof ErrorCode code ? new Code(code.name(), code.status()) : value;
        }
    }

    private record Code(String name, ExitStatus status) implements ErrorCode {}
}
