// Suspend functions of each shape that the compiler makes. It prints what the program can observe.
package kitchen

import io.extraesdk.Traced
import io.extraesdk.Tracer
import java.util.concurrent.CompletableFuture
import java.util.concurrent.Executors
import kotlin.coroutines.*
import kotlinx.coroutines.*
import kotlinx.coroutines.future.future

val left = Executors.newSingleThreadExecutor { Thread(it, "left") }.asCoroutineDispatcher()
val right = Executors.newSingleThreadExecutor { Thread(it, "right") }.asCoroutineDispatcher()

/** A region that names the span that it should belong to. */
fun step(owner: String, id: Int = 0) = Tracer.region("step").attribute("owner", owner).attribute("id", id).close()

fun thread() = Thread.currentThread().name

suspend fun untraced(id: Int) {
    delay(1)
    step("order", id)
    bake(id)
    step("order", id)
}

@Traced("bake")
suspend fun bake(id: Int, minutes: Long = 1): Int {
    Tracer.attribute("id", id)
    delay(minutes)
    step("bake", id)
    return id
}

@Traced("order")
suspend fun order(id: Int): Int {
    step("order", id)
    yield()
    Tracer.attribute("id", id)
    withContext(right) { step("order", id); untraced(id) }
    coroutineScope { launch(Dispatchers.Default) { yield(); step("order", id) } }
    step("order", id)
    return bake(id, 2)
}

@Traced("direct")
suspend fun direct(): Int = 7

@Traced("tail")
suspend fun tail(gate: Deferred<Int>): Int = innerTail(gate)

@Traced("innerTail")
suspend fun innerTail(gate: Deferred<Int>): Int = gate.await()

@Traced("fail")
suspend fun fail(gate: Deferred<Int>): Int = gate.await() / 0

@Traced("countdown")
suspend fun countdown(from: Int): Int {
    yield()
    return if (from == 0) 0 else countdown(from - 1) + 1
}

@Traced("off", category = "off")
suspend fun off() {
    yield()
    Tracer.attribute("stray", 1)
    step("around")
}

@Traced("around")
suspend fun around() {
    off()
    step("around")
}

@Traced("future")
fun future(): CompletableFuture<Unit> = CoroutineScope(right).future { yield(); step("future") }

@Traced("host")
suspend fun host(gate: CompletableDeferred<Int>, steps: Iterator<Unit>) {
    gate.complete(1)
    runBlocking { yield(); step("host") }
    steps.next()
}

/** Other coroutines run inside a traced function. Only the generator does so on its behalf. */
suspend fun guests() = coroutineScope {
    val gate = CompletableDeferred<Int>()
    launch(Dispatchers.Unconfined) { gate.await(); Tracer.attribute("stray", 1); step("") }
    launch { Tracer.attribute("stray", 2); step("") }
    host(gate, iterator { yield(step("host")) })
}

interface Recipe {
    @Traced("default")
    suspend fun follow(gate: Deferred<Int>): Int = gate.await() + 1
}

open class Cook : Recipe {
    @Traced("open")
    open suspend fun stir(gate: Deferred<Int>): Int = gate.await() + taste(gate)

    @Traced("private")
    private suspend fun taste(gate: Deferred<Int>): Int {
        yield()
        return gate.await()
    }
}

class Apprentice(cook: Cook) : Recipe by cook

suspend fun included() = repeat(3) { yield() }

/** The call's span is to end between the two marks. */
suspend fun gated(name: String, cancels: Boolean = false, call: suspend (Deferred<Int>) -> Int) = coroutineScope {
    val gate = CompletableDeferred<Int>()
    val job = launch(start = CoroutineStart.UNDISPATCHED) {
        val result = runCatching { call(gate) }
        Tracer.mark("after $name")
        println("$name: ${result.getOrNull()} ${result.exceptionOrNull()?.javaClass?.name} on ${thread()}")
    }
    withContext(right) {
        Tracer.mark("before $name")
        if (cancels) job.cancel() else gate.complete(5)
    }
}

/** As Java code or a framework calls a suspend function, with a continuation of its own. */
fun callFromOutside(name: String) {
    val gate = CompletableDeferred<Int>()
    val own = Continuation<Int>(EmptyCoroutineContext) {
        Tracer.mark("after outside $name")
        println("outside $name: $it on ${thread()}")
    }
    val method = Class.forName("kitchen.KitchenKt").getMethod(name, Deferred::class.java, Continuation::class.java)
    println(method.invoke(null, gate, own))
    Tracer.mark("before outside $name")
    gate.complete(5)
}

fun main() {
    runBlocking(left) {
        println((1..50).map { async { order(it).also { step("") } } }.awaitAll().sum())
        println(direct() + countdown(3))
        println(tail(CompletableDeferred(1)))
        Tracer.mark("returned")
        gated("tail") { tail(it) }
        gated("fail") { fail(it) }
        gated("cancelled tail", cancels = true) { tail(it) }
        gated("cancelled open", cancels = true) { Cook().stir(it) }
        gated("open") { Cook().stir(it) }
        gated("default") { Apprentice(Cook()).follow(it) }
        around()
        included()
        step("")
    }
    runBlocking { guests() }
    callFromOutside("tail")
    callFromOutside("fail")
    future().join()
    println(sequence { yield(1); yield(2) }.toList())
    left.close()
    right.close()
}
