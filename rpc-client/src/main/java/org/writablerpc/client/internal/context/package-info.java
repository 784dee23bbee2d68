/** What all parts of one client share: its settings, its event loop and its addresses. */
package org.writablerpc.client.internal.context;
