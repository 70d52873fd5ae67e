package dev.stoker.driver.cluster;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts the files of one {@link Mailbox} with AES-GCM. The key is generated for the run and reaches its driver as an
 * argument, so the storage alone, with its old versions and backups, reveals nothing.
 */
final class MailboxCipher {
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final SecretKeySpec key;

    MailboxCipher(String hexKey) {
        this.key = new SecretKeySpec(HexFormat.of().parseHex(hexKey), "AES");
    }

    static String generateKey() {
        return HexFormat.of().formatHex(generateBytes(KEY_BYTES));
    }

    /** Returns a new nonce followed by the ciphertext. */
    byte[] encrypt(byte[] plaintext) throws IOException {
        byte[] nonce = generateBytes(NONCE_BYTES);
        byte[] ciphertext = applyCipher(Cipher.ENCRYPT_MODE, nonce, plaintext);
        return ByteBuffer.allocate(NONCE_BYTES + ciphertext.length)
                .put(nonce)
                .put(ciphertext)
                .array();
    }

    byte[] decrypt(byte[] message) throws IOException {
        return applyCipher(
                Cipher.DECRYPT_MODE,
                Arrays.copyOf(message, NONCE_BYTES),
                Arrays.copyOfRange(message, Math.min(NONCE_BYTES, message.length), message.length));
    }

    private byte[] applyCipher(int mode, byte[] nonce, byte[] input) throws IOException {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException failure) {
            throw new IOException("a file in `staging` is corrupt, or does not belong to this run", failure);
        }
    }

    private static byte[] generateBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
