package com.example.compat;

import static com.example.compat.Running.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mockingDetails;

import dev.pools.PoolRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest(properties = "spring.jmx.enabled=false")
class NoWebMockedRegistryTest {

    @MockitoBean
    PoolRegistry registry;

    @Test
    void theApplicationGetsTheMockAndThePoolsStayReal(@Autowired PoolRegistry injected, @Autowired Work work) {
        assertThat(injected).isSameAs(registry);
        assertThat(resultOf(work.injected())).startsWith("orders-");
        assertThat(mockingDetails(registry).getInvocations()).isEmpty();
    }
}
