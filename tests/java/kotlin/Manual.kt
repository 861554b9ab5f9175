// Calls the example of the manual, which the test compiles into this package.
package manual

import io.extraesdk.Tracer
import kotlinx.coroutines.*

fun step(owner: String, id: Int) = Tracer.region("step").attribute("owner", owner).attribute("id", id).close()

suspend fun load(id: Int) {
    step("request", id)
    delay(1)
    step("request", id)
    withContext(Dispatchers.IO) { yield(); step("request", id) }
    step("request", id)
}

fun main() = runBlocking(Dispatchers.Default) {
    repeat(50) { launch { handle(it); step("", 0) } }
}
