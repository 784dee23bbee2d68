/** Opens the sockets that listen and connect. No class above this package uses Netty's types. */
package org.writablerpc.core.internal.socket;
