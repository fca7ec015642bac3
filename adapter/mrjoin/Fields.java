package mrjoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A list of byte strings. As bytes, it is their count, and then each one after its length. */
final class Fields {
  private final List<byte[]> fields = new ArrayList<>();

  static Fields read(DataInput in) throws IOException {
    Fields read = new Fields();
    for (int count = in.readInt(); count > 0; count--) {
      byte[] field = new byte[in.readInt()];
      in.readFully(field);
      read.add(field);
    }
    return read;
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(fields.size());
    for (byte[] field : fields) {
      out.writeInt(field.length);
      out.write(field);
    }
  }

  /** Adds bytes as they are, and anything else as text. */
  Fields add(Object... values) {
    for (Object value : values) fields.add(value instanceof byte[] ? (byte[]) value : ("" + value).getBytes(UTF_8));
    return this;
  }

  int size() {
    return fields.size();
  }

  byte[] bytes(int index) {
    return fields.get(index);
  }

  String text(int index) {
    return new String(bytes(index), UTF_8);
  }

  long number(int index) {
    return Long.parseLong(text(index));
  }
}
