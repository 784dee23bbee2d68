package org.writablerpc.io.internal.compact;

import org.writablerpc.io.internal.classes.CodecContext;

/** The encoder and decoder that a scope keeps, so that a body allocates neither. */
final class Coders {
  final Encoder encoder;
  final Decoder decoder;

  private Coders(CodecContext scope) {
    encoder = new Encoder(scope);
    decoder = new Decoder(scope);
  }

  static Coders of(CodecContext scope) {
    if (scope.attachment() instanceof Coders coders) {
      return coders;
    }
    Coders coders = new Coders(scope);
    scope.attach(coders);
    return coders;
  }
}
