package org.writablerpc.io.internal.compact;

import org.writablerpc.io.internal.classes.CodecContext;

/** The encoder and decoder that a context keeps, so that a body allocates neither. */
final class Coders {
  final Encoder encoder;
  final Decoder decoder;

  private Coders(CodecContext context) {
    encoder = new Encoder(context);
    decoder = new Decoder(context);
  }

  static Coders of(CodecContext context) {
    if (context.attachment() instanceof Coders coders) {
      return coders;
    }
    Coders coders = new Coders(context);
    context.attach(coders);
    return coders;
  }
}
